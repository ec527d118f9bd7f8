# spring.task.execution
spring:
  task.execution:
    thread-name-prefix: 'orders-'
    pool: {core-size: 2, maxSize: 4, queue-capacity: 0, keep-alive: PT1M, allow-core-thread-timeout: true}
