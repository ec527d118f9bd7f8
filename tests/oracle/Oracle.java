import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/** Plays the steps of step.hpp on a real ThreadPoolExecutor, and answers each with a line once it has settled. */
public final class Oracle {
  private static final Thread DRIVER = Thread.currentThread();

  private final List<Held> tasks = new ArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final AtomicInteger failed = new AtomicInteger();
  private final ThreadPoolExecutor pool;
  private final boolean briefKeepAlive;
  private int dropped;
  private int rejected;
  private boolean stopped;

  /** A task that runs until it is released. Its fate is one of the letters of step.hpp. */
  private static final class Held implements Runnable {
    final int number;
    final int level;
    final CompletableFuture<Boolean> throwsWhenReleased = new CompletableFuture<>();
    volatile char fate = 'q';

    Held(int number, int level) {
      this.number = number;
      this.level = level;
    }

    @Override
    public void run() {
      if (Thread.currentThread() == DRIVER) {
        fate = 'c';
        return;
      }
      fate = 'r';
      boolean throwing = throwsWhenReleased.join();
      fate = Thread.currentThread().isInterrupted() ? 's' : 'd';
      if (throwing) throw new IllegalStateException();
    }
  }

  private Oracle(String[] step) {
    briefKeepAlive = step[6].equals("1");
    pool = new ThreadPoolExecutor(Integer.parseInt(step[1]), Integer.parseInt(step[2]),
        briefKeepAlive ? 200 : TimeUnit.DAYS.toMicros(1), TimeUnit.MICROSECONDS,
        queue(step[3], Integer.parseInt(step[4])), this::newThread, counting(policy(step[5])));
    pool.allowCoreThreadTimeOut(step[7].equals("1"));
    if (step[8].equals("1")) pool.prestartAllCoreThreads();
  }

  private static BlockingQueue<Runnable> queue(String kind, int capacity) {
    return switch (kind) {
      case "handoff" -> new SynchronousQueue<>();
      case "bounded" -> new ArrayBlockingQueue<>(capacity);
      case "unbounded", "sharded" -> new LinkedBlockingQueue<>();
      case "priority" -> new PriorityBlockingQueue<>(1,
          Comparator.<Runnable>comparingInt(task -> -((Held) task).level).thenComparingInt(task -> ((Held) task).number));
      default -> throw new IllegalArgumentException("no queue is called " + kind);
    };
  }

  private static RejectedExecutionHandler policy(String name) {
    return switch (name) {
      case "abort" -> new ThreadPoolExecutor.AbortPolicy();
      case "caller_runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
      case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
      case "discard_oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
      default -> throw new IllegalArgumentException("no policy is called " + name);
    };
  }

  /** The JDK does not count what its policies drop, so this looks at what became of the tasks. */
  private RejectedExecutionHandler counting(RejectedExecutionHandler policy) {
    return (task, executor) -> {
      Held held = (Held) task;
      Held oldest = (Held) executor.getQueue().peek();
      try {
        policy.rejectedExecution(task, executor);
      } finally {
        if (oldest != null && !executor.getQueue().contains(oldest)) drop(oldest);
        if (held.fate == 'q' && !executor.getQueue().contains(held)) {
          held.fate = 'x';
          ++rejected;
        }
      }
    };
  }

  private void drop(Held task) {
    task.fate = 'x';
    ++dropped;
  }

  private Thread newThread(Runnable worker) {
    Thread thread = new Thread(worker);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((dying, error) -> failed.incrementAndGet());
    threads.add(thread);
    return thread;
  }

  private String play(String[] step) {
    switch (step[0]) {
      case "submit" -> {
        return submit(Integer.parseInt(step[1]));
      }
      case "release" -> tasks.get(Integer.parseInt(step[1])).throwsWhenReleased.complete(step[2].equals("1"));
      case "resize" -> resize(Integer.parseInt(step[1]), Integer.parseInt(step[2]));
      case "shutdown" -> pool.shutdown();
      case "shutdown_now" -> {
        return shutdownNow();
      }
      default -> throw new IllegalArgumentException("no step is called " + step[0]);
    }
    return "ok";
  }

  private String submit(int level) {
    Held task = new Held(tasks.size(), level);
    tasks.add(task);
    try {
      pool.execute(task);
    } catch (RejectedExecutionException error) {
      return pool.isShutdown() ? "shut_down" : "saturated";
    }
    // An allowed difference: the other policies drop this task in silence.
    return pool.isShutdown() ? "shut_down" : "ok";
  }

  private void resize(int core, int max) {
    if (max >= pool.getCorePoolSize()) pool.setMaximumPoolSize(max);
    pool.setCorePoolSize(core);
    pool.setMaximumPoolSize(max);
  }

  private String shutdownNow() {
    stopped = true;
    StringBuilder outcome = new StringBuilder("unrun");
    for (Runnable task : pool.shutdownNow()) {
      drop((Held) task);
      outcome.append(' ').append(((Held) task).number);
    }
    return outcome.toString();
  }

  // The interrupt is read first: a thread that has cleared it is not waiting until it has dealt with it.
  private static boolean waitsForTask(Thread thread) {
    if (thread.isInterrupted()) return false;
    Thread.State state = thread.getState();
    Object blocker = LockSupport.getBlocker(thread);
    return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING) && blocker != null
        && (blocker instanceof Condition || blocker.getClass().getName().contains("SynchronousQueue"));
  }

  private long count(char fate) {
    return tasks.stream().filter(task -> task.fate == fate).count();
  }

  /** Whether every thread has ended, is in a held task, or waits for a task that does not exist. */
  private boolean settled() {
    if (tasks.stream().anyMatch(task -> task.fate == 'r' && task.throwsWhenReleased.isDone())) return false;
    long held = count('r');
    int started = threads.size();
    long alive = threads.stream().filter(thread -> thread.getState() != Thread.State.TERMINATED).count();
    long idle = threads.stream().filter(Oracle::waitsForTask).count();
    boolean retiring = pool.isShutdown() || alive > pool.getMaximumPoolSize()
        || briefKeepAlive && (alive > pool.getCorePoolSize() || pool.allowsCoreThreadTimeOut());
    int queued = pool.getQueue().size();
    return alive == held + idle && alive == pool.getPoolSize() && held == pool.getActiveCount()
        && count('q') == queued && (idle == 0 || queued == 0 && !retiring) && held == count('r')
        && started == threads.size();
  }

  private String view() {
    while (!settled()) LockSupport.parkNanos(20_000);
    StringBuilder fates = new StringBuilder();
    for (Held task : tasks) fates.append(task.fate);
    String state = pool.isTerminated() ? "terminated" : stopped ? "stop" : pool.isShutdown() ? "shutdown" : "running";
    return state + " core=" + pool.getCorePoolSize() + " max=" + pool.getMaximumPoolSize()
        + " workers=" + pool.getPoolSize() + " largest=" + pool.getLargestPoolSize()
        + " active=" + pool.getActiveCount() + " queued=" + pool.getQueue().size()
        + " accepted=" + (pool.getTaskCount() + dropped) + " completed=" + pool.getCompletedTaskCount()
        + " failed=" + failed + " dropped=" + dropped + " caller_ran=" + count('c') + " rejected=" + rejected
        + " fates=" + fates;
  }

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    Oracle oracle = null;
    for (String line; (line = in.readLine()) != null;) {
      String[] step = line.split(" ");
      String outcome = "ok";
      if (step[0].equals("new")) {
        oracle = new Oracle(step);
      } else {
        outcome = oracle.play(step);
      }
      System.out.println(outcome + "; " + oracle.view());
    }
  }
}
