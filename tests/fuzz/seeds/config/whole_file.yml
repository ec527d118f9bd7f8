---
placement.cpus: [0, 1]
name: >-
  pool
...
