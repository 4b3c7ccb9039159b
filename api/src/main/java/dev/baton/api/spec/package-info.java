/** The spec of a FlinkDeployment, exactly as the user wrote it. */
@NullMarked
package dev.baton.api.spec;

import org.jspecify.annotations.NullMarked;
