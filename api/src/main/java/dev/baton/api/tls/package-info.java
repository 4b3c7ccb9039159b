/** Certificates that the webhook and the operator make for themselves. */
@NullMarked
package dev.baton.api.tls;

import org.jspecify.annotations.NullMarked;
