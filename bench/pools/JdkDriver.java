import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * creel-bench's floods and round trips on one of the JDK's pools, which the argument names. It reads lines of
 * "WORKLOAD SUBMITTERS WORKERS TASKS SLICE_NS", and answers each with one sample.
 */
public final class JdkDriver {
  /** Before a workload's first sample it runs for this many slices, so that the JIT has compiled it. */
  private static final int JIT_SLICES = 100;

  // Where a worker's count and sum of ids sit in its array, which pads them on both sides.
  private static final int COUNT = 16;
  private static final int ID_SUM = 17;
  private static final int LINE_LENGTH = 34;

  private final List<AtomicLongArray> lines = new CopyOnWriteArrayList<>();
  private final ExecutorService pool;

  private final class PlainWorker extends Thread {
    final AtomicLongArray line = newLine();

    PlainWorker(Runnable body) {
      super(body);
    }
  }

  private final class ForkJoinWorker extends ForkJoinWorkerThread {
    final AtomicLongArray line = newLine();

    ForkJoinWorker(ForkJoinPool owner) {
      super(owner);
    }
  }

  /** For a task that ForkJoinTask.get runs on the waiting thread. */
  private final AtomicLongArray submitterLine = newLine();

  private JdkDriver(String kind, int workers) {
    if (kind.equals("jdk_fork_join")) {
      pool = new ForkJoinPool(workers, ForkJoinWorker::new, null, true);
      return;
    }
    ThreadPoolExecutor executor =
        new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS,
            kind.equals("jdk_handoff") ? new SynchronousQueue<>() : new LinkedBlockingQueue<>(),
            PlainWorker::new, JdkDriver::waitForRoom);
    executor.prestartAllCoreThreads();
    pool = executor;
  }

  private static void waitForRoom(Runnable task, ThreadPoolExecutor executor) {
    try {
      executor.getQueue().put(task);
    } catch (InterruptedException e) {
      throw new RejectedExecutionException(e);
    }
  }

  private AtomicLongArray newLine() {
    AtomicLongArray line = new AtomicLongArray(LINE_LENGTH);
    lines.add(line);
    return line;
  }

  private long signOff(long id) {
    Thread self = Thread.currentThread();
    AtomicLongArray line = self instanceof PlainWorker ? ((PlainWorker) self).line
        : self instanceof ForkJoinWorker ? ((ForkJoinWorker) self).line : submitterLine;
    line.setPlain(ID_SUM, line.getPlain(ID_SUM) + id);
    line.setRelease(COUNT, line.getPlain(COUNT) + 1);
    return id;
  }

  private long total(int field) {
    long sum = 0;
    for (AtomicLongArray line : lines) sum += line.get(field);
    return sum;
  }

  private void flood(long first, long last) {
    for (long next = first; next < last; next++) {
      long id = next;
      pool.execute(() -> signOff(id));
    }
  }

  private void roundTrips(long tasks) throws Exception {
    for (long next = 0; next < tasks; next++) {
      long id = next;
      pool.submit(() -> signOff(id)).get();
    }
  }

  /** Nanoseconds from the first submit to the last completion. It waits as Tally::await does. */
  private long trial(String workload, int submitters, long tasks) throws Exception {
    long countBefore = total(COUNT);
    long sumBefore = total(ID_SUM);
    AtomicInteger missing = new AtomicInteger(submitters);
    List<Thread> others = new ArrayList<>();
    for (int next = 1; next < submitters; next++) {
      int index = next;
      Thread other = new Thread(() -> {
        missing.decrementAndGet();
        while (missing.get() > 0) Thread.yield();
        flood(tasks * index / submitters, tasks * (index + 1) / submitters);
      });
      other.start();
      others.add(other);
    }
    while (missing.get() > 1) Thread.yield();

    long began = System.nanoTime();
    missing.decrementAndGet();
    if (workload.equals("flood")) {
      flood(0, tasks / submitters);
    } else {
      roundTrips(tasks);
    }
    for (long done; (done = total(COUNT) - countBefore) < tasks;) {
      long elapsed = System.nanoTime() - began;
      long sleep = Math.min(elapsed * (tasks - done) / (done + 1) / 2, elapsed / 8);
      if (sleep < 50_000) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(sleep);
      }
    }
    long elapsed = System.nanoTime() - began;

    for (Thread other : others) other.join();
    if (total(COUNT) - countBefore != tasks || total(ID_SUM) - sumBefore != tasks * (tasks - 1) / 2) {
      throw new IllegalStateException("the pool did not run each task exactly once");
    }
    return elapsed;
  }

  private String repeat(String workload, int submitters, long tasks, long sliceNs) throws Exception {
    long end = System.nanoTime() + sliceNs;
    long elapsed = 0;
    long operations = 0;
    do {
      elapsed += trial(workload, submitters, tasks);
      operations += tasks;
    } while (System.nanoTime() < end);
    return "real_time " + (double) elapsed / operations + " operations " + operations;
  }

  public static void main(String[] args) throws Exception {
    Set<String> compiled = new HashSet<>();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String request; (request = requests.readLine()) != null;) {
      String[] words = request.split(" ");
      String workload = words[0];
      int submitters = Integer.parseInt(words[1]);
      long tasks = Long.parseLong(words[3]);
      long sliceNs = Long.parseLong(words[4]);

      JdkDriver driver = new JdkDriver(args[0], Integer.parseInt(words[2]));
      String answer;
      try {
        driver.repeat(workload, submitters, tasks, compiled.add(workload) ? JIT_SLICES * sliceNs : 0);
        answer = driver.repeat(workload, submitters, tasks, sliceNs);
      } catch (Exception e) {
        answer = "error " + e;
      }
      driver.pool.shutdown();
      driver.pool.awaitTermination(60, TimeUnit.SECONDS);
      System.out.println(answer);
    }
  }
}
