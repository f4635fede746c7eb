/** Which sites, keys, selectors and files the browser tools may use. */
package dev.fleetbridge.policy.browser;
