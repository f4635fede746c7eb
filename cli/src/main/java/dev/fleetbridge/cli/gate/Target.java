package dev.fleetbridge.cli.gate;

/** What a path argument has to name for a call to work. */
enum Target {
  FILE("/" + Yard.FILE),
  FOLDER(""),
  NEW("/new.txt");

  private final String suffix;

  Target(String suffix) {
    this.suffix = suffix;
  }

  /** Such a path in one of the yard's folders, which all hold the same names. */
  String in(String folder) {
    return folder + suffix;
  }
}
