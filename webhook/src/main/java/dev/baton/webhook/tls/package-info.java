/** Makes, shares, publishes and rotates the certificate that the webhook serves. */
@NullMarked
package dev.baton.webhook.tls;

import org.jspecify.annotations.NullMarked;
