/** What the simulator takes for granted about Flink, tried on Flink. See docs/simulator.md. */
package dev.baton.submitter.assumptions;
