# Both queues are bounded and block when full, so a slow CPU pool holds up the I/O pool, and that the intake.
io:
  name: io
  core_size: 2
  max_size: 8
  queue_capacity: 32
  on_saturation: block
  timings: true
cpu:
  name: cpu
  queue_capacity: 8
  on_saturation: block
  timings: true
