@echo off
rem Starts Fleetbridge on Windows, with the bundled Java, JAVA_HOME or the one on the PATH.
setlocal
set "distribution=%~dp0.."
set "java=java"
if exist "%JAVA_HOME%\bin\java.exe" set "java=%JAVA_HOME%\bin\java.exe"
if exist "%distribution%\runtime\bin\java.exe" set "java=%distribution%\runtime\bin\java.exe"
"%java%" -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow "-Dfleetbridge.distribution=%distribution%" %FLEETBRIDGE_JAVA_OPTS% -cp "%distribution%\lib\*" dev.fleetbridge.cli.Main %*
