package dev.fleetbridge.device.repo.review;

import dev.fleetbridge.policy.commands.Credentials;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.Finding;
import dev.fleetbridge.protocol.tools.repo.Finding.Priority;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What makes a line worth a look. Every pattern takes time in proportion to the line. */
enum Rule {
  PRIVATE_KEY(
      Priority.P1,
      Topic.SECRET,
      "private key",
      "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(.*)"),
  TOKEN(
      Priority.P1,
      Topic.SECRET,
      "akia|asia|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|k_live_|aiza|npm_|eyj|fb[a-z0-9]{0,3}_",
      "(?<![\\w-])((?:AKIA|ASIA)[A-Z0-9]{16}\\b|(?=[\\w-]{0,60}\\d)(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_live_|AIza|npm_(?![a-z]+_)|fb[a-z0-9]{0,3}_(?=[\\w-]{0,60}[A-Z]))[\\w-]{20,}+|eyJ[\\w-]{10,}+\\.eyJ[\\w-]{10,}+\\.[\\w-]++)"),
  URL_PASSWORD(
      Priority.P1,
      Topic.SECRET,
      "://[^/ ]*:[^/ ]*@",
      "://[^/\\s:@]{0,100}+:(?![$%{<*])([^/\\s@]{3,200}+)@"),
  CREDENTIAL(
      Priority.P1,
      Topic.SECRET,
      "(passw(or)?d|passphrase|secret|token|(api|access|private|secret)[_-]?key)[\"']? *(: *[a-z&]+ *)?[:=]",
      "(?i:passw(?:or)?d|passphrase|secret|token|(?:api|access|private|secret)[_-]?key)[\"']?(?: {0,20}(?:: {0,2}[&a-zA-Z]{1,10} {0,2}=|:=|=>|[:=]) {0,20}[\"'](?![$%{<*])(?![A-Z_]{1,200}+[\"'])([^\\s\"']{6,}+)[\"']|(?:=|: )(?=[\\w+/=@!-]{0,60}\\d)([\\w+/=@!-]{8,}+)\\s*+$)"),
  CONFLICT_MARKER(Priority.P1, Topic.SLIP, "<<<<<<<|>>>>>>>", "^(?:<{7}|>{7})(?: |$)"),
  EVAL(
      Priority.P2,
      Topic.RISK,
      "eval\\(|exec\\(|new function\\(",
      "(?<![\\w.])(?<!def |function )(?:eval|exec)\\(|\\bnew Function\\("),
  SHELL(
      Priority.P2,
      Topic.RISK,
      "shell ?= ?true|system\\(|popen\\(|\\.exec\\(|execsync\\(",
      "\\bshell ?= ?True|\\bos\\.(?:system|popen)\\(|(?<![\\w.])(?:system|popen|execSync)\\(|(?:getRuntime\\(\\)|child_process)\\.exec\\("),
  WEAK_HASH(
      Priority.P2,
      Topic.RISK,
      "md5|sha-?1",
      "(?i)\\b(?:md5|sha1)(?:\\(|\\.New\\(|\\.Sum\\(|::new\\()|(?:getInstance|createHash)\\([\"'](?:md5|sha-?1)[\"']"),
  UNCHECKED_TLS(
      Priority.P2,
      Topic.RISK,
      "verify ?= ?false|rejectunauthorized|insecureskipverify|danger_accept|noophostname|_unverified_context",
      "\\bverify ?= ?False|rejectUnauthorized[\"']?: ?false|InsecureSkipVerify: {0,20}true|danger_accept_invalid_certs\\(true|NoopHostnameVerifier|_create_unverified_context"),
  DESERIALISATION(
      Priority.P2,
      Topic.RISK,
      "pickle\\.load|unsafe_load|new objectinputstream",
      "\\bpickle\\.loads?\\(|\\byaml\\.unsafe_load\\(|\\bnew ObjectInputStream\\("),
  DEBUG_OUTPUT(
      Priority.P2,
      Topic.SLIP,
      "console\\.|debugger|print|dbg!|breakpoint|set_trace",
      "\\bconsole\\.(?:log|debug)\\(|^\\s*+debugger\\b|System\\.(?:out|err)\\.print|\\.printStackTrace\\(\\)|\\bfmt\\.Print|^\\s*+print\\(|\\bdbg!\\(|\\bbreakpoint\\(\\)|\\.set_trace\\("),
  PANIC(
      Priority.P2,
      Topic.SLIP,
      "panic|unimplemented!|todo!",
      "\\bpanic!?\\(|\\b(?:unimplemented|todo)!\\("),
  TODO(Priority.P3, Topic.NOTE, "todo|fixme|hack|xxx", "\\b(TODO|FIXME|HACK|XXX)\\b");

  private static final int SHOWN_CHARS = 200;
  private static final int LEAD_CHARS = 60;
  private static final String MASK = "***";

  /** Which tools apply a rule. A secret's pattern captures the secret. */
  enum Topic {
    SECRET,
    RISK,
    SLIP,
    NOTE
  }

  private final Priority priority;
  private final Topic topic;
  private final String clue;
  private final Pattern pattern;

  /**
   * The clue matches, in any case, every line that the pattern does, and is far quicker to find.
   */
  Rule(Priority priority, Topic topic, String clue, String pattern) {
    this.priority = priority;
    this.topic = topic;
    this.clue = clue;
    this.pattern = Pattern.compile(pattern);
  }

  static List<Rule> about(Topic... topics) {
    return Stream.of(values()).filter(rule -> List.of(topics).contains(rule.topic)).toList();
  }

  String clue() {
    return clue;
  }

  boolean isSecret() {
    return topic == Topic.SECRET;
  }

  Optional<Finding> check(String path, int number, String line) {
    Matcher match = pattern.matcher(line);
    if (!match.find()) {
      return Optional.empty();
    }
    String name =
        this == TODO ? match.group(1).toLowerCase(Locale.ROOT) : Names.of(this).replace('_', '-');
    return Optional.of(new Finding(priority, name, path, number, shown(line, match.start())));
  }

  /** The whole line is masked before it is cut, since half a secret would not be recognised. */
  private static String shown(String line, int at) {
    var secret = new BitSet();
    for (Rule rule : about(Topic.SECRET)) {
      rule.pattern
          .matcher(line)
          .results()
          .forEach(
              match ->
                  IntStream.rangeClosed(1, match.groupCount())
                      .filter(group -> match.start(group) >= 0)
                      .forEach(group -> secret.set(match.start(group), match.end(group))));
    }
    int from = line.length() <= SHOWN_CHARS ? 0 : Math.max(0, at - LEAD_CHARS);
    var text = new StringBuilder(from == 0 ? "" : "…");
    for (int i = from;
        i < line.length() && text.length() < 2 * SHOWN_CHARS;
        i = secret.get(i) ? secret.nextClearBit(i) : i + 1) {
      text.append(secret.get(i) ? MASK : line.charAt(i));
    }
    return Wording.cut(Credentials.mask(List.of(text.toString().strip())), SHOWN_CHARS);
  }
}
