package dev.fleetbridge.device.repo.project;

/** What changed_only comes to. */
public sealed interface Narrowed {
  /** Some tests are enough. */
  record Some(String command, String note) implements Narrowed {}

  /** It cannot be told which tests the changes reach. */
  record All(String reason) implements Narrowed {}

  /** Nothing that a test depends on has changed. */
  record None() implements Narrowed {}
}
