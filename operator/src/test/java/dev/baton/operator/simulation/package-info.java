/** Drives the real decision through seeded histories of faults. See docs/simulator.md. */
package dev.baton.operator.simulation;
