/** Globs as git reads them, and the .gitignore rules that searches and listings obey. */
package dev.fleetbridge.device.ignore;
