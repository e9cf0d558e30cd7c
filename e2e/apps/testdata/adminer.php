<?php
// Adminer refuses a database without a password, such as SQLite, unless a plug-in checks one.
function adminer_object() {
    foreach (['plugin', 'version-noverify', 'login-password-less'] as $plugin) {
        include_once "/usr/share/adminer/plugins/$plugin.php";
    }
    $hash = password_hash(getenv('APP_PASSWORD'), PASSWORD_BCRYPT, ['cost' => 4]);
    return new AdminerPlugin([new AdminerVersionNoverify(), new AdminerLoginPasswordLess($hash)]);
}
include '/usr/share/adminer/adminer.php';
