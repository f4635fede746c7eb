# Where the gateway listens, and its limits.
# A key that is commented out has the value shown.

## Narrows every device's profile. full narrows nothing. One of: strict, balanced, full.
# profile: "full"

## Run this machine as the device `local`, under device.yaml.
# local: true

serve:
  ## The address to listen on. Off loopback it needs `tls` or `behind_proxy`.
  # host: "127.0.0.1"
  ## The MCP port.
  # port: 8791
  # tls:
    ## A PEM file with the certificate chain, to serve HTTPS.
    # certificate:
    ## A PEM file with its unencrypted private key.
    # private_key:
  ## A proxy that you run ends TLS in front of this port.
  # behind_proxy: false
  ## The IP addresses of your proxies. The client that one names in X-Forwarded-For is then the one
  ## that is audited and limited.
  # trusted_proxies: []
  ## The https:// address by which remote clients reach this gateway. Changing it signs them all
  ## out.
  # public_url:
  ## Names that clients may use for this gateway, besides loopback and `host`.
  # allowed_hosts: []
  ## Web origins that may call it, such as https://app.example.com.
  # allowed_origins: []

devices:
  ## The address that devices dial, which invites carry.
  # host: "127.0.0.1"
  ## The device port.
  # port: 8792
  ## The address to listen on. Unset: `host` if it is loopback or an IP address of this machine,
  ## else all.
  # bind:
  ## How long an invite lasts.
  # invite_seconds: 900
  ## How long a device's certificate lasts. It is renewed after a third of that.
  # certificate_seconds: 7776000

calls:
  ## Every call is answered within this time. Longer work goes on under an id.
  # reply_seconds: 50

files_route:
  ## The one device that /mcp/files serves.
  # device: "local"
  ## Serve that route on this port, and not on the MCP port.
  # port:

oauth:
  ## Let MCP clients sign in. Each gets only what the owner ticks on the consent page.
  # enabled: true
  ## The most that a grant may hold, old ones too. Unset: any scope.
  # allow_scopes:
  ## The same for devices: names, or labels such as env=test.
  # allow_devices: ["*"]
  ## The same for toolsets. Unset: any toolset.
  # allow_toolsets:
  ## The hosts to which a client may have its code sent. * is any.
  # allowed_redirect_hosts: ["claude.ai","claude.com","chatgpt.com","vscode.dev","insiders.vscode.dev","www.cursor.com","localhost","127.0.0.1","[::1]"]
  ## Schemes of desktop apps to which it may be sent too, such as cursor.
  # allowed_redirect_schemes: []
  ## Fetch the metadata of a client whose id is a URL. It needs outbound HTTPS.
  # client_documents: true
  ## How long an access token lasts.
  # access_token_minutes: 60
  ## A grant ends if it is not refreshed for this long.
  # refresh_token_days: 30
  ## How long a replaced refresh token still works. A later use of it revokes the grant.
  # refresh_grace_seconds: 120

memory:
  ## embedded keeps memories in the gateway's database. One of: embedded, agentmemory.
  # provider: "embedded"
  ## What calls in a workspace leave in memory by themselves. One of: off, selected, metadata.
  # capture: "selected"
  ## Where agentmemory listens. Off loopback it needs https.
  # endpoint: "http://127.0.0.1:3111"
  ## The environment variable, or else the stored secret, that holds agentmemory's secret.
  # secret_env: "FLEETBRIDGE_MEMORY_SECRET"
  ## How long one request to agentmemory may take.
  # timeout_millis: 3000

audit:
  ## The log is rotated at this size.
  # max_file_bytes: 67108864
  ## How many rotated logs are kept.
  # keep_files: 10
  ## No record is deleted sooner than this. Calls are refused if that takes ten times keep_files.
  # keep_hours: 24

# cluster:
  ## This gateway's name in the cluster. The device that it hosts takes the same name.
  # name:
  ## The address that the other gateways dial.
  # host: "127.0.0.1"
  ## The cluster port.
  # port: 8793
  ## The address to listen on. Unset: `host` if it is loopback or an IP address of this machine,
  ## else all.
  # bind:
  ## The shared database, as postgresql://USER@HOST:PORT/DATABASE, with no password.
  # database: ""
  ## On stopping, how long /healthz fails before the MCP port closes.
  # drain_seconds: 5
