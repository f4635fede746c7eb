package dev.fleetbridge.policy.files;

import java.util.List;

/** The names that every device hides or protects. */
final class BuiltInGlobs {
  static final List<String> SECRETS =
      words(
          """
          .ssh .gnupg .aws .azure .kube .docker .password-store .netrc _netrc .pgpass
          .git-credentials .env .env.* *.pem *.key *.p12 *.pfx *.ppk *.kdbx
          id_rsa* id_dsa* id_ecdsa* id_ed25519* .config/gcloud .config/gh/hosts.yml .fleetbridge
          ntuser.dat* usrclass.dat* Microsoft/Credentials Microsoft/Protect Microsoft/Vault
          System32/config Library/Keychains Login?Data key4.db cookies.sqlite
          .config/google-chrome* .config/chromium .config/microsoft-edge* .config/BraveSoftware
          snap/chromium/common/chromium com.google.Chrome*/config org.chromium.Chromium/config
          .mozilla/firefox Firefox/Profiles Application?Support/Google/Chrome* User?Data/Default
          User?Data/Profile?* Local?State Network/Cookies Default/Cookies Local?Storage/leveldb
          keys/fleet.json keys/cluster.json keys/device.json keys/browser.json browser-extension/pairing.txt
          """);

  /** Where MCP clients keep their servers' tokens, ours among them. */
  static final List<String> CLIENT_TOKENS =
      words(
          """
          .claude.json .claude.json.* .claude/.credentials.json claude_desktop_config.json
          .cursor/mcp.json .codex/config.toml .codex/auth.json .gemini/settings.json
          .gemini/oauth_creds.json mcp_config.json cline_mcp_settings.json User/mcp.json .mcp-auth
          """);

  /** Files that a shell, git, an editor, an MCP client or the desktop runs without asking. */
  static final List<String> RUN_LATER =
      words(
          """
          .gitconfig .config/git .githooks .husky
          .profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .envrc
          .zshrc .zshenv .zprofile .zlogin .zlogout .cshrc .tcshrc .kshrc .xprofile .xinitrc
          .config/fish Microsoft.PowerShell_profile.ps1 PowerShell/profile.ps1
          WindowsPowerShell/profile.ps1 .config/autostart .config/systemd Library/LaunchAgents
          Programs/Startup .vimrc .exrc .config/nvim
          .vscode/tasks.json .vscode/launch.json .vscode/settings.json *.code-workspace
          .idea/runConfigurations .idea/workspace.xml .zed/tasks.json .zed/settings.json
          .mcp.json .vscode/mcp.json .claude/settings.json .claude/settings.local.json
          .claude/hooks .cursor/hooks.json
          """);

  private BuiltInGlobs() {}

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
