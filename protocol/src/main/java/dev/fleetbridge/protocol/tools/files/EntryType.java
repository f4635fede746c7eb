package dev.fleetbridge.protocol.tools.files;

/** What a name in a folder stands for. */
public enum EntryType {
  FILE,
  DIRECTORY,
  SYMLINK,
  OTHER
}
