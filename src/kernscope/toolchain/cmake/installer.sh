#!/bin/sh
# Installs operators that were built for kernscope's virtual NPU, from their build folder.
set -e
root=${ASCEND_CUSTOM_OPP_PATH:-$ASCEND_OPP_PATH}
for word; do
  case $word in --install-path=*) root=${word#*=} ;; esac
done
case $root in
  *:* | "" | [!/]*) echo "error: name an absolute folder with --install-path=FOLDER" >&2; exit 2 ;;
esac
target=$root/vendors/@vendor@
if [ -e "$target" ] && [ ! -e "$target/for-kernscope" ]; then
  echo "error: $target holds operators for a real device; name another folder with --install-path=FOLDER" >&2
  exit 2
fi
mkdir -p "$target/bin"
touch "$target/for-kernscope"
cp -R '@quoted@/op_api' "$target"
cat >"$target/bin/set_env.bash" <<'END'
package=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH=$package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}
export LD_LIBRARY_PATH=$package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
END
echo "installed in $target"
