/** New versions that are wrong. */
package dev.baton.e2e.badversions;
