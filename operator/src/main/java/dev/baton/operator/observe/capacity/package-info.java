/** Works out whether a new cluster would fit into the room that the old one takes. */
@NullMarked
package dev.baton.operator.observe.capacity;

import org.jspecify.annotations.NullMarked;
