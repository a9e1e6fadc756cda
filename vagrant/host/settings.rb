require "fileutils"
require "ipaddr"

module Rendler
  # Where the VMs see the checkout.
  CHECKOUT = "/home/vagrant/hostfiles"
  # The VMs have the host's kind of processor, by Debian's name for it.
  ARCHITECTURE = RbConfig::CONFIG["host_cpu"].match?(/arm|aarch64/) ? "arm64" : "amd64"

  # The RENDLER_* variables, checked.
  class Settings
    attr_reader :root, :agents, :cpus, :memory, :engine

    def initialize(root)
      @root = root
      @state = File.expand_path(text("VAGRANT_DOTFILE_PATH", ".vagrant"), root)
      # Without the variables, later commands must still see the cluster that exists.
      existing = Dir.glob("machines/*/*/id", base: @state).map { |path| path[/agent(\d+)/, 1].to_i }
      remembered = File.read(engine_file) if existing.any? && File.exist?(engine_file)

      # Addresses end below .100, where VirtualBox's DHCP server sits.
      @agents = number("RENDLER_AGENTS", existing.max || 0, 0..89)
      @cpus = number("RENDLER_CPUS", 2, 2..64)
      @memory = number("RENDLER_MEMORY", 5120, 3072..1_048_576)
      @start_seconds = number("RENDLER_START_SECONDS", 90, 1..86_400)
      @engine = text("RENDLER_ENGINE", remembered || "mesos")
      refuse("RENDLER_ENGINE", "mesos or dask") unless %w[mesos dask].include?(@engine)
      @network = text("RENDLER_NETWORK", "192.168.56")
      return if private?(address(0))

      refuse("RENDLER_NETWORK", "the first three numbers of a private network, such as 192.168.57")
    end

    def address(index) = "#{@network}.#{10 + index}"

    # A box of the user's own. RENDLER_BOX_URL alone may be a catalog, which must have this name.
    def box = text("RENDLER_BOX", box_url && "bento/debian-12")

    def box_url = text("RENDLER_BOX_URL")

    # Only the "generic" image has the kernel's modules for shared folders.
    def image_url
      text("RENDLER_IMAGE_URL",
           "https://cloud.debian.org/images/cloud/bookworm/latest/debian-12-generic-#{ARCHITECTURE}.qcow2")
    end

    def image_sha512 = text("RENDLER_IMAGE_SHA512")

    # Those of install-mesos.sh's variables that are set.
    def mesos
      names = %w[SOURCE PACKAGE KEY_URL FINGERPRINT DEB SHA256].map { |part| "RENDLER_MESOS_#{part}" }
      names.to_h { |name| [name, text(name)] }.compact
    end

    # The variables of start-mesos.sh and start-dask.sh. A gigabyte is left for the system, the
    # daemons and Rendler's scheduler.
    def daemons
      { "RENDLER_RESOURCES" => "cpus:#{cpus};mem:#{memory - 1024}",
        "RENDLER_START_SECONDS" => @start_seconds.to_s }
    end

    def remember_engine
      FileUtils.mkdir_p(@state)
      File.write(engine_file, engine)
    end

    private

    def engine_file = File.join(@state, "engine")

    def text(name, default = nil) = ENV[name].to_s.empty? ? default : ENV[name]

    def number(name, default, range)
      value = text(name, default.to_s)
      return value.to_i if value.match?(/\A\d+\z/) && range.cover?(value.to_i)

      refuse(name, "a whole number from #{range.min} to #{range.max}")
    end

    def private?(address)
      IPAddr.new(address).then { |parsed| parsed.ipv4? && parsed.private? }
    rescue IPAddr::Error
      false
    end

    def refuse(name, wanted) = abort("#{name} must be #{wanted}, not #{ENV[name].inspect}.")
  end
end
