package dev.fleetbridge.gateway.sharding;

/** The other gateways of the cluster. No method blocks. */
public interface Peers {
  /** A cluster of one. */
  Peers NONE =
      new Peers() {
        @Override
        public String self() {
          return "";
        }

        @Override
        public boolean isReachable(String gateway) {
          return false;
        }

        @Override
        public boolean send(String gateway, String device, Notice notice) {
          throw new IllegalStateException("There is no other gateway");
        }
      };

  /** Names this process, and no earlier or later one at its address. */
  String self();

  boolean isReachable(String gateway);

  /** False means that there was no room for it. True does not promise that it arrives. */
  boolean send(String gateway, String device, Notice notice);
}
