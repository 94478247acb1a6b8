package dev.freshet.definition;

/** Whether the user accepts a behavior that Freshet refuses by default. */
public enum OptIn {
  ALLOW,
  REFUSE
}
