package dev.fleetbridge.protocol.tools;

import dev.fleetbridge.protocol.Scope;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Declares a record as a tool. Nothing about safety has a default, so it cannot be forgotten. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Tool {
  String name();

  String summary();

  Scope scope();

  Effect effect();

  /** The gateway answers it, and it takes no {@code device}. */
  boolean onGateway() default false;
}
