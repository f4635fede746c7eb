/** Where the program is installed, and the archives from which it installs elsewhere. */
package dev.fleetbridge.runtime.install;
