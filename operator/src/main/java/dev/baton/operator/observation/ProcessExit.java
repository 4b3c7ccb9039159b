package dev.baton.operator.observation;

import java.time.Instant;

/** How the last process in a pod's main container ended. */
public record ProcessExit(int code, boolean outOfMemory, Instant at) {}
