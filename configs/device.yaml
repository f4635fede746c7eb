# What this device allows. A gateway can narrow it and never widen it.
# A key that is commented out has the value shown.

## strict only reads; balanced asks before risky calls; full never asks. One of: strict, balanced,
## full.
# profile: "balanced"

filesystem:
  ## Folders that tools may read. A relative path in a call starts at the first.
  # roots: []
  ## Folders that tools may also change.
  # writable_roots: []
  ## Globs to hide besides the built-in ones, such as `*.sqlite` or `config/secrets`.
  # deny: []
  ## Globs that stay visible although a deny glob matches, such as `.env.example`.
  # deny_except: []
  ## What delete_file does. One of: trash, permanent, disabled.
  # delete: "trash"
  ## Most bytes of text that one write_file call may send.
  # max_write_bytes: 8388608
  ## Largest file that can be edited, and most bytes that one patch may load.
  # max_edit_bytes: 16777216
  ## Most entries in one listing.
  # max_list_entries: 1000
  ## Most entries in a folder that is deleted or moved.
  # max_delete_entries: 200000
  journal:
    ## Days for which a change can be undone.
    # keep_days: 30
    ## Most changes kept.
    # max_changes: 10000
    ## Most bytes kept.
    # max_bytes: 1073741824
    ## Most bytes saved for one change. A larger change is refused.
    # max_change_bytes: 268435456
  trash:
    ## Days for which a deleted item is kept.
    # keep_days: 30
    ## Most bytes in one trash. A delete that would pass it is refused.
    # max_bytes: 21474836480

search:
  ## The most memory for the content index, in MB. 0 turns it off.
  # index_megabytes: 512
  ## The most files and folders kept in memory. Folders beyond it are read at each use.
  # max_known_entries: 1000000
  ## A file on which a search makes no progress for this long is skipped.
  # stall_ms: 3000

commands:
  ## allowlist runs listed programs without a shell; unrestricted gives a shell. One of: disabled,
  ## allowlist, unrestricted.
  # mode: "disabled"
  ## The programs of allowlist mode: names on the PATH, or absolute paths.
  # allowlist: []
  ## The shell of unrestricted mode. Default: /bin/sh, or powershell.exe on Windows.
  # shell:
  ## Confine commands to the roots. Off lets them do all that this OS user can.
  # sandbox: true
  ## ask gives the network to a call that sets `network` and is approved. One of: never, ask,
  ## allow.
  # network: "ask"
  ## Further folders that sandboxed commands may read, such as toolchains.
  # readable: []
  ## Also let them read the toolchains on this node's PATH.
  # path_toolchains: true
  ## Let them use Unix sockets. Any socket inside a folder they can read is then in reach.
  # unix_sockets: false
  ## How long run_command runs unless the call says.
  # default_timeout_seconds: 120
  ## The most that run_command can ask for.
  # max_timeout_seconds: 3600
  ## The longest life of a start_process session.
  # max_session_seconds: 14400
  ## How many commands and sessions one token may have running.
  # max_sessions: 16
  ## How much output one reply holds.
  # max_output_bytes: 28000
  ## How much of its latest output a session keeps.
  # spool_bytes: 1048576
  ## Also withhold environment variables whose names contain one of these.
  # strip_env: []
  ## Variables to pass on although they look like credentials.
  # keep_env: []

processes:
  ## Offer list_processes. Default: whenever commands are enabled.
  # list:
  ## Offer kill_process.
  # allow_kill: false

documents:
  ## Offer the document tools.
  # enabled: true
  ## Largest document that is opened or saved.
  # max_document_bytes: 52428800
  ## Most bytes that a Word, Excel or PowerPoint file may unpack to.
  # max_unzipped_bytes: 536870912
  ## Heap of each parser process, in MiB. A call that needs more fails.
  # heap_megabytes: 512
  ## Seconds after which a parser is stopped and its call fails.
  # timeout_seconds: 45
  ## Seconds without a call after which the parser processes end.
  # idle_seconds: 120

desktop:
  ## Offer list_windows. Titles can reveal what you work on.
  # observe: false

media:
  ## Offer media_inventory, which counts cameras and sound devices.
  # discover: false

browser:
  ## Offer the browser tools. `fleetbridge browser setup` sets it.
  # enabled: false
  ## If any are listed, only these can be read or driven, and they need no approval: example.com,
  ## "*.example.com", localhost:3000.
  # allowed_domains: []
  ## While allowed_domains is empty: where the first action needs no approval.
  # trusted_domains: []
  ## May a client use its computer-use tool on Chrome's own pages: auto, ask_user or deny. One of:
  ## auto, ask_user, deny.
  # fallback: "auto"
  ## The kinds of file that may be uploaded, or "*" for all. An empty list turns uploads off.
  # upload_extensions: ["txt","md","csv","pdf","png","jpg","jpeg","gif","webp","docx","xlsx","pptx","odt","ods"]
  ## The most that one call may upload.
  # max_upload_bytes: 20971520
  ## The longest side of a screenshot, in pixels.
  # screenshot_max_side: 1568

gateway:
  ## Dial through this HTTP CONNECT proxy: http://[user:password@]host:port.
  # proxy:

audit:
  ## The log is rotated at this size.
  # max_file_bytes: 67108864
  ## How many rotated logs are kept.
  # keep_files: 10
  ## No record is deleted sooner than this. Calls are refused if that takes ten times keep_files.
  # keep_hours: 24

tools:
  ## If not empty, only these tools are offered. A * stands for any text, as in "db__*".
  # allowed: []
  ## These tools are never offered.
  # denied: []

## MCP servers to pass on, by name. `fleetbridge upstream add` writes them, and docs/upstreams.md
## lists their keys.
# mcpServers: {}
