/** Makes the archives of this installation, and the script that installs one. */
package dev.fleetbridge.cli.pack;
