require "digest"
require "zlib"
require_relative "download"
require_relative "settings"

module Rendler
  # Finds out on the host whether install-mesos.sh can succeed, so that no VM is made in vain.
  # It only advises: the script checks the key and the signatures itself.
  class MesosCheck
    SCRIPTS = File.expand_path("..", __dir__)
    DEFAULTS = File.read("#{SCRIPTS}/mesos-defaults.sh").scan(/\$\{(\w+):=(.*)\}/).to_h

    def initialize(settings, ui)
      @settings = settings
      @ui = ui
      @variables = DEFAULTS.merge(settings.mesos)
    end

    def run
      return check_deb if variable("DEB")

      check_package
      check_key
    rescue Failure => e
      raise Failure, <<~TEXT
        Mesos cannot be installed, so the VM was not made. #{e}

        For the same demo cluster on Dask, run:
          RENDLER_ENGINE=dask vagrant up
        For Mesos from elsewhere, see "Where Mesos comes from" in docs/vagrant.md.
      TEXT
    end

    private

    def variable(part) = @variables["RENDLER_MESOS_#{part}"]

    def check_deb
      wanted = variable("SHA256") or raise Failure, "RENDLER_MESOS_DEB needs RENDLER_MESOS_SHA256."
      deb = read("DEB") { |url| Download.read(url) } or return
      found = Digest::SHA256.hexdigest(deb)
      raise Failure, "The SHA-256 of #{variable('DEB')} is #{found}, not #{wanted}." unless wanted.casecmp?(found)
    end

    def check_package
      _, suite, *components = variable("SOURCE").split
      # A suite that ends in a slash is a folder, as sources.list(5) has it.
      folders = suite&.end_with?("/") ? [suite] : components.map { "dists/#{suite}/#{_1}/binary-#{ARCHITECTURE}" }
      index = read("SOURCE") { |url| folders.map { package_index(File.join(url, _1)) }.join("\n") } or return
      return if index.lines(chomp: true).include?("Package: #{variable('PACKAGE')}")

      raise Failure, "'#{variable('SOURCE')}' has no #{variable('PACKAGE')} for #{ARCHITECTURE}."
    end

    def package_index(folder)
      Zlib.gunzip(Download.read("#{folder}/Packages.gz"))
    rescue Failure, Zlib::Error
      Download.read("#{folder}/Packages")
    end

    def check_key
      key = read("KEY_URL") { |url| Download.read(url) } or return
      return if Vagrant::Util::Platform.windows? || !Vagrant::Util::Which.which("gpg")

      Dir.mktmpdir do |folder|
        File.binwrite("#{folder}/key", key)
        copy = "file://#{folder}/key"
        result = Vagrant::Util::Subprocess.execute("sh", "#{SCRIPTS}/fetch-key.sh", copy, variable("FINGERPRINT"))
        cause = result.stderr.strip.delete_prefix("fetch-key.sh: ").gsub(copy) { variable("KEY_URL") }
        raise Failure, cause unless result.exit_code.zero?
      end
    end

    # Gives nil for an address of the user's own that only the VMs may be able to read.
    def read(part)
      url = variable(part).split.first.to_s
      shared = url[%r{\Afile:/*#{CHECKOUT}(/.*|)\z}, 1]
      return yield "file://#{URI::DEFAULT_PARSER.escape(@settings.root)}#{shared}" if shared

      yield url unless url.start_with?("file:")
    rescue Failure => e
      raise if shared || !@settings.mesos.key?("RENDLER_MESOS_#{part}")

      @ui.warn("#{e} The VM will try for itself.")
      nil
    end
  end
end
