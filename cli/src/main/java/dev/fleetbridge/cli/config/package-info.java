/** Reading and changing the config files: `config`, and the questions of `setup`. */
package dev.fleetbridge.cli.config;
