/** The documented rules of platforms, images and volumes, reproduced on the local cluster. */
@NullMarked
package dev.baton.e2e.platforms;

import org.jspecify.annotations.NullMarked;
