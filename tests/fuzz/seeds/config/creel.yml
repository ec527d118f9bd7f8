# io
defaults: &defaults
  keep_alive: 30s
  on_saturation: block
io:
  <<: *defaults
  core_size: "4"
  max_size: 64
  queue: bounded
  queue_capacity: 1000
  growth: threads_first
  placement: spread
