/** Which arguments the git tool refuses, and which only read. */
package dev.fleetbridge.policy.git;
