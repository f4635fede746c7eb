package dev.fleetbridge.device.documents.formats;

import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The refusals that all formats share. */
public final class Faults {
  private static final int MAX_DETAIL_CHARS = 200;

  private Faults() {}

  public static void requireWithin(DocumentPolicy policy, String subject, long bytes) {
    if (bytes > policy.maxDocumentBytes()) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "%s is %d bytes; the limit is %d.".formatted(subject, bytes, policy.maxDocumentBytes()),
          "Split the document, or have the owner raise documents.max_document_bytes.");
    }
  }

  public static Refusal encrypted(String path) {
    return new Refusal(
        ErrorCode.ENCRYPTED,
        path + " is encrypted.",
        "Have its owner save a copy without a password or restrictions.");
  }

  public static Refusal damaged(String path, String how) {
    return new Refusal(
        ErrorCode.INVALID_DOCUMENT,
        path + " is damaged: " + how + ".",
        "Get a whole copy, or open it in its own program and save it again.");
  }

  public static Refusal damaged(String path, Throwable failure) {
    return damaged(path, detailOf(failure));
  }

  public static Refusal unwritable(String path, Throwable failure) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        path + " could not be made from this content: " + detailOf(failure) + ".",
        "Simplify the content, then try again.");
  }

  private static String detailOf(Throwable failure) {
    if (failure instanceof StackOverflowError) {
      return "it is nested too deeply";
    }
    Throwable cause =
        failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure;
    String detail = cause instanceof IOException ? "" + cause.getMessage() : "" + cause;
    return detail.substring(0, Math.min(detail.length(), MAX_DETAIL_CHARS)).replace('\n', ' ');
  }
}
