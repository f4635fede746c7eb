package dev.fleetbridge.policy.documents;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;

/** The {@code documents} section of device.yaml. */
public record DocumentPolicy(
    @Doc("Offer the document tools.") @Default("true") boolean enabled,
    @Doc("Largest document that is opened or saved.")
        @Default("52428800")
        @Range(min = 1, max = 1 << 30)
        int maxDocumentBytes,
    @Doc("Most bytes that a Word, Excel or PowerPoint file may unpack to.")
        @Default("536870912")
        @Range(min = 1)
        long maxUnzippedBytes,
    @Doc("Heap of each parser process, in MiB. A call that needs more fails.")
        @Default("512")
        @Range(min = 32, max = 65_536)
        int heapMegabytes,
    @Doc("Seconds after which a parser is stopped and its call fails.")
        @Default("45")
        @Range(min = 1, max = 3600)
        int timeoutSeconds,
    @Doc("Seconds without a call after which the parser processes end.")
        @Default("120")
        @Range(min = 1, max = 86_400)
        int idleSeconds) {}
