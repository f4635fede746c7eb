/** Seeded files, source trees and search patterns. */
package dev.fleetbridge.bench.inputs;
