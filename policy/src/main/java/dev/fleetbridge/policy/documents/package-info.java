/** What a device spends on documents. */
package dev.fleetbridge.policy.documents;
