/** What the webhook and the operator both have to know of the pods of Flink. */
@NullMarked
package dev.baton.api.pod;

import org.jspecify.annotations.NullMarked;
