package dev.fleetbridge.gateway.dashboard;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.signin.OwnerSessions;
import dev.fleetbridge.gateway.signin.Passphrase;
import dev.fleetbridge.gateway.signin.SignInLinks;
import dev.fleetbridge.gateway.signin.Totp;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.runtime.audit.AuditRecord;
import io.nayuki.qrcodegen.QrCode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.jspecify.annotations.Nullable;

/** The two ways in, and setting up the second. */
record SignIn(OwnerDesk desk, OwnerSessions sessions) {
  /** Either a link's secret, or the passphrase and a code. */
  public record Proof(
      @Nullable String link,
      @Default("") @Range(max = 1024) String passphrase,
      @Default("") String code) {}

  public record NewPassphrase(@Range(max = 1024) String passphrase, String secret, String code) {}

  /** A key that is kept nowhere until it comes back with a code. The QR code is rows of 0 and 1. */
  record Draft(String secret, List<String> qr) {}

  HttpResponse signIn(WebRequest request) {
    OwnerSessions.requireSameOrigin(request);
    Proof proof = request.json(Proof.class);
    String detail =
        "from " + request.peer() + ", by " + (proof.link() == null ? "passphrase" : "link");
    try {
      if (proof.link() == null) {
        passphrase().check(proof.passphrase(), proof.code());
      } else {
        new SignInLinks(desk.store(), desk.clock()).spend(proof.link());
      }
    } catch (Refusal refusal) {
      desk.audit()
          .noteStranger(
              AuditRecord.event(
                  "sign_in_refused", null, detail + ": " + refusal.problem().message()));
      throw refusal;
    }
    desk.audit().note(AuditRecord.event("signed_in", null, detail));
    return sessions.open(request);
  }

  Map<String, Boolean> ways() {
    return Map.of("passphrase", passphrase().isSet());
  }

  Draft draft() {
    Totp totp = Totp.create();
    QrCode qr = QrCode.encodeText(totp.uri(), QrCode.Ecc.MEDIUM);
    return new Draft(
        totp.secret(),
        IntStream.range(0, qr.size)
            .mapToObj(
                y ->
                    IntStream.range(0, qr.size)
                        .mapToObj(x -> qr.getModule(x, y) ? "1" : "0")
                        .collect(joining()))
            .toList());
  }

  /** Whoever knew the old passphrase is signed out. This browser gets a new session. */
  HttpResponse setPassphrase(WebRequest request) {
    NewPassphrase given = request.json(NewPassphrase.class);
    desk.onRecord(
        "passphrase_set",
        null,
        "from " + request.peer(),
        () -> {
          passphrase().set(given.passphrase(), new Totp(given.secret()), given.code());
          return sessions.closeAll();
        });
    return sessions.open(request);
  }

  HttpResponse removePassphrase(WebRequest request) {
    passphrase().remove();
    desk.audit().note(AuditRecord.event("passphrase_removed", null, "from " + request.peer()));
    return signOutOthers(request);
  }

  HttpResponse signOutOthers(WebRequest request) {
    sessions.closeAll();
    desk.audit().note(AuditRecord.event("others_signed_out", null, "from " + request.peer()));
    return sessions.open(request);
  }

  private Passphrase passphrase() {
    return new Passphrase(desk.store(), desk.authorities().fleetKey(), desk.clock());
  }
}
