# shellcheck shell=sh
# Where Mesos comes from. host/mesos_check.rb reads these lines too.
: "${RENDLER_MESOS_SOURCE:=http://rpm.aventer.biz/Debian/ bookworm main}"
: "${RENDLER_MESOS_PACKAGE:=aventer-mesos}"
: "${RENDLER_MESOS_KEY_URL:=https://www.aventer.biz/assets/support_aventer.asc}"
: "${RENDLER_MESOS_FINGERPRINT:=BA227EBC312D2E43498A533963F8CEE149ACA59E}"
