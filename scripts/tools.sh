# shellcheck shell=bash
# Provides the compiler and the libraries that the build needs: from apt, or else from conda-forge.

# Prints the first of these that is installed.
find_conda() {
  local program
  for program in "${MAMBA_EXE:-}" "${CONDA_EXE:-}" micromamba mamba conda; do
    if type -P "$program"; then return; fi
  done
  return 1
}

# use_environment FILE FOLDER: installs a conda environment unless it is there, and builds with it.
use_environment() {
  local conda
  if ! cmp -s "$1" "$2/installed.yml"; then
    conda=$(find_conda) || { echo "This needs conda, mamba or micromamba on PATH." >&2 && return 2; }
    echo "Installing $1 into $2" >&2
    rm -rf "$2"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" env create --quiet --prefix "$2" --file "$1" >&2
    cp "$1" "$2/installed.yml"
  fi
  export PATH=$2/bin:$PATH CMAKE_PREFIX_PATH=$2 CXX=$2/bin/g++
}

# provide_tools ROOT [DEBIAN_PACKAGE...]. HOPMARK_TOOLS=conda or HOPMARK_TOOLS=system decides by hand.
provide_tools() {
  local choice=${HOPMARK_TOOLS:-}
  if [[ -z $choice && -d $1/build/tools ]]; then
    choice=conda
  elif [[ -z $choice && ! -e $1/build/CMakeCache.txt ]] && find_conda >/dev/null; then
    "$1/scripts/packages" --can-provide "${@:2}" || choice=conda
  fi
  if [[ $choice == conda ]]; then
    use_environment "$1/environment.yml" "$1/build/tools"
  else
    "$1/scripts/packages" "${@:2}"
  fi
}
