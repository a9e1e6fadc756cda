name: Rendler
description: Checks the pages of a pull request against those of its base branch. See docs/pull-requests.md.
branding: {icon: eye, color: blue}

inputs:
  site:
    description: The built site's folder, or its URL. Without it, the seeds of rendler.toml.
  start:
    description: A shell command that starts the site's server.
  config:
    description: The file with further options, if it is not rendler.toml.
  working-directory:
    description: Where the site, rendler.toml and approvals.toml are.
    default: .
  name:
    description: Tells several checks of one repository apart, in their artifacts and comments.
    default: rendler
  token:
    description: Reads the baseline and writes the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Install Rendler
      shell: bash
      env: {UV_NO_DEV: "1"}
      run: '"$GITHUB_ACTION_PATH/bin/setup" --if-needed'

    # Inputs reach the shell only as variables, so none is read as code.
    - name: Check the pages
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_SITE: ${{ inputs.site }}
        ACTION_START: ${{ inputs.start }}
        ACTION_CONFIG: ${{ inputs.config }}
        ACTION_NAME: ${{ inputs.name }}
        RENDLER_CI_TOKEN: ${{ inputs.token }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/rendler.XXXXXX")
        echo "folder=$folder" >>"$GITHUB_OUTPUT"
        # The log quotes pages, whose text must not become a command to the runner.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"' EXIT
        # One -- ends the options of ci, and one those that it hands to run.
        "$GITHUB_ACTION_PATH/bin/rendler" ci --name="$ACTION_NAME" --out="$folder" \
          ${ACTION_START:+--start="$ACTION_START"} ${ACTION_CONFIG:+--config="$ACTION_CONFIG"} \
          -- -- ${ACTION_SITE:+"$ACTION_SITE"}

    - name: Keep the baseline
      if: ${{ github.event_name != 'pull_request' && github.event_name != 'merge_group' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-baseline
        path: ${{ steps.check.outputs.folder }}/run
        if-no-files-found: error
        overwrite: true

    - name: Keep the report
      if: ${{ !cancelled() && steps.check.outputs.folder != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}-report.html
        path: ${{ steps.check.outputs.folder }}/*-report.html
        archive: false
        if-no-files-found: ignore
        overwrite: true
