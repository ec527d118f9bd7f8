name: all
queue: priority
queue_levels: 3
queue_capacity: 1_000
core_timeout: yes
prestart: false
idle: spin
fair: false
placement: {numa_node: 0}
stack_size: 512KiB
nice: -5
timings: true
keepAliveSeconds: 1.5
