package dev.fleetbridge.runtime.link;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.link.Chunk;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Heartbeat;
import dev.fleetbridge.runtime.Burst;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Frames waiting for the socket. Small ones always go first. A large one goes a chunk at a time and
 * only under credit, so little of it is ever in the kernel's buffers ahead of a small call.
 */
final class Outbox {
  static final int CREDIT_CHUNKS = 8;
  static final long MAX_QUEUED_BYTES = 64L * 1024 * 1024;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Deque<Frame> small = new ArrayDeque<>();
  private final Deque<Frame> large = new ArrayDeque<>();
  private final Burst burst = new Burst();
  private ByteString unsentPart = ByteString.EMPTY;
  private long queuedBytes;
  private long credit = CREDIT_CHUNKS;
  private boolean closed;

  boolean add(Frame frame) {
    int size = frame.getSerializedSize();
    lock.lock();
    try {
      if (closed || size > Frames.MAX_MESSAGE_BYTES || queuedBytes + size > limitFor(size)) {
        return false;
      }
      (size > Frames.CHUNK_BYTES ? large : small).addLast(frame);
      queuedBytes += size;
      changed.signal();
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** Large frames cannot use up the room that small ones need. */
  private static long limitFor(int size) {
    return size > Frames.CHUNK_BYTES ? MAX_QUEUED_BYTES * 3 / 4 : MAX_QUEUED_BYTES;
  }

  void grant(int chunks) {
    lock.lock();
    try {
      credit = Math.min(CREDIT_CHUNKS, credit + Integer.toUnsignedLong(chunks));
      changed.signal();
    } finally {
      lock.unlock();
    }
  }

  /** Takes no more frames. The small ones already queued can still be taken. */
  void close() {
    lock.lock();
    try {
      closed = true;
      changed.signal();
    } finally {
      lock.unlock();
    }
  }

  /** The next frames to write: a heartbeat if none came in time, and none once closed. */
  List<Frame> take(Duration heartbeatAfter) throws InterruptedException {
    if (!awaitFrames(heartbeatAfter)) {
      return List.of(Frame.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()).build());
    }
    burst.giveWay();
    lock.lock();
    try {
      burst.foundMore(small.size() > 1);
      var batch = new ArrayList<Frame>();
      for (int bytes = 0; bytes < Frames.CHUNK_BYTES && !small.isEmpty(); ) {
        batch.add(small.removeFirst());
        bytes += batch.getLast().getSerializedSize();
        queuedBytes -= batch.getLast().getSerializedSize();
      }
      if (!closed && hasChunk()) {
        batch.add(nextChunk());
      }
      return batch;
    } finally {
      lock.unlock();
    }
  }

  private boolean awaitFrames(Duration limit) throws InterruptedException {
    lock.lock();
    try {
      long nanosLeft = limit.toNanos();
      while (small.isEmpty() && !closed && !hasChunk()) {
        if (nanosLeft <= 0) {
          return false;
        }
        nanosLeft = changed.awaitNanos(nanosLeft);
      }
      return true;
    } finally {
      lock.unlock();
    }
  }

  private boolean hasChunk() {
    return credit > 0 && !(unsentPart.isEmpty() && large.isEmpty());
  }

  private Frame nextChunk() {
    if (unsentPart.isEmpty()) {
      unsentPart = large.removeFirst().toByteString();
    }
    ByteString data = unsentPart.substring(0, Math.min(Frames.CHUNK_BYTES, unsentPart.size()));
    unsentPart = unsentPart.substring(data.size());
    queuedBytes -= data.size();
    credit--;
    return Frame.newBuilder()
        .setChunk(Chunk.newBuilder().setData(data).setLast(unsentPart.isEmpty()))
        .build();
  }
}
