/** Taking, keeping and restoring snapshots, on a volume and on S3. */
@NullMarked
package dev.baton.e2e.snapshots;

import org.jspecify.annotations.NullMarked;
