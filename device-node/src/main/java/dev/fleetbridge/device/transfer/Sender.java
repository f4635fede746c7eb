package dev.fleetbridge.device.transfer;

import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.link.CopyEntry;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.fleet.SendCopy;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a file or folder once, in order, into numbered pieces: the listing, then the content. */
final class Sender implements Transfer.Side {
  private final Roots roots;
  private final SendCopy call;
  private final Job job;
  private final SourceTree tree;
  private final Descent descent = new Descent();
  private final MessageDigest checksum = Sha256.newDigest();

  /** The last window of pieces, for a gateway that has to ask again. */
  private final Map<Long, Piece> recent = new HashMap<>();

  private @Nullable OpenFile file;
  private long position;
  private long unread;
  private long made;
  private int listed;
  private int opened = 1;
  private boolean finished;

  Sender(Roots roots, SendCopy call, Job job, Allowance allowance) {
    this.roots = roots;
    this.call = call;
    this.job = job;
    tree = new SourceTree(roots, allowance);
  }

  /** The call is answered before the walk, which can be long. */
  @Override
  public void open() throws IOException {
    Place place = roots.locate(call.source());
    if (roots.existing(place).isFolder()) {
      descent.enter(roots.openFolder(place));
    } else {
      file = roots.openFile(place);
    }
    job.answer(new SendCopy.Result());
  }

  private void list() throws DiskException {
    if (file == null) {
      Folder top = descent.holding(1);
      tree.add(0, "", top.stat());
      tree.addBelow(top, 1, "");
    } else {
      tree.add(0, "", file.opened());
    }
    unread = tree.entries().stream().mapToLong(CopyEntry::getFileBytes).sum();
  }

  @Override
  public Piece take(CopyStep step) throws IOException {
    long index = step.getFetch();
    if (!step.hasFetch() || index >= made + Pieces.WINDOW || index < made - Pieces.WINDOW) {
      throw Transfer.malformed("a request outside the window");
    }
    for (; made <= index && !finished; made++) {
      recent.put(made, next());
      recent.remove(made - Pieces.WINDOW);
    }
    return recent.getOrDefault(index, Piece.getDefaultInstance());
  }

  /** Only the gateway knows when the last piece has been delivered. */
  @Override
  public Optional<ToolResult> result() {
    return Optional.empty();
  }

  private Piece next() throws IOException {
    if (made == 0) {
      list();
    }
    Piece.Builder piece = Piece.newBuilder().setIndex(made);
    List<CopyEntry> entries = tree.entries();
    for (int bytes = 0; listed < entries.size() && bytes < Pieces.DATA_BYTES; listed++) {
      piece.addEntries(entries.get(listed));
      bytes += entries.get(listed).getSerializedSize();
      if (entries.getFirst().getFolder()) {
        checksum.update(entries.get(listed).toByteArray());
      }
    }
    if (made == 0) {
      piece.addAllLeftOut(tree.omissions().lines()).setLeftOutTotal(tree.omissions().count());
    }
    if (listed == entries.size()) {
      piece.setListed(true).setData(UnsafeByteOperations.unsafeWrap(read()));
      finished = unread == 0;
    }
    return (finished ? piece.setSha256(Sha256.hex(checksum)) : piece).build();
  }

  private byte[] read() throws IOException {
    ByteBuffer data = ByteBuffer.allocate((int) Math.min(unread, Pieces.DATA_BYTES));
    while (data.position() < data.capacity()) {
      OpenFile current = file == null ? openNext() : file;
      long left = current.opened().size() - position;
      int count =
          current.read(
              data.limit((int) Math.min(data.capacity(), data.position() + left)), position);
      position += count;
      if (count == 0 || (count == left && !current.stat().isSameVersion(current.opened()))) {
        throw SourceTree.changed(current.path());
      }
      if (count == left) {
        current.close();
        file = null;
      }
    }
    unread -= data.capacity();
    checksum.update(data.array());
    return data.array();
  }

  private OpenFile openNext() throws DiskException {
    while (true) {
      CopyEntry entry = tree.entries().get(opened++);
      Folder folder = descent.holding(entry.getDepth());
      if (entry.getFolder()) {
        descent.enter(folder.folder(entry.getName()));
      } else if (entry.getFileBytes() > 0) {
        file = folder.file(entry.getName());
        position = 0;
        if (file.opened().size() != entry.getFileBytes()) {
          throw SourceTree.changed(file.path());
        }
        return file;
      }
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
    descent.close();
  }
}
