/**
 * Asynchronous clients for JobManagers and submitters. Their peers run users' images, so every
 * reply is bounded and read as text.
 */
@NullMarked
package dev.baton.operator.remote;

import org.jspecify.annotations.NullMarked;
