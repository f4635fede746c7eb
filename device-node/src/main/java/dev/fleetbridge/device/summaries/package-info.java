/** summarize_file, which has the client's own model read a file. */
@NullMarked
package dev.fleetbridge.device.summaries;

import org.jspecify.annotations.NullMarked;
