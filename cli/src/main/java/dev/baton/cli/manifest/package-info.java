/** Reads, checks and writes users' manifests, without a cluster. */
@NullMarked
package dev.baton.cli.manifest;

import org.jspecify.annotations.NullMarked;
