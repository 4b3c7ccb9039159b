/** What Baton records about a deployment. It is the operator's only memory. */
@NullMarked
package dev.baton.api.status;

import org.jspecify.annotations.NullMarked;
