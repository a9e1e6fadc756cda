require "json"
require "securerandom"
require "tmpdir"
require_relative "failure"
require_relative "image"
require_relative "seed"
require_relative "settings"

module Rendler
  # Makes a box of two disks: Debian's image, unchanged but for its size, and the seed.
  class Box
    # Without a slash, Vagrant never looks for it in a registry.
    NAME = "rendler-debian-12"
    DISK_MB = 20_480

    def initialize(settings, machine)
      @settings = settings
      @machine = machine
    end

    def add
      format = { virtualbox: :virtualbox, libvirt: :libvirt, qemu: :libvirt }[@machine.provider_name]
      unless format
        raise Failure, "No box can be made for #{@machine.provider_name}. " \
                       "Use --provider virtualbox, libvirt or qemu, or set RENDLER_BOX."
      end

      # An earlier machine of this command may have added it.
      @machine.env.boxes.find(NAME, format, ">= 0") || make(format)
    end

    private

    def make(format)
      @machine.ui.output("Making the box #{NAME}...")
      Dir.mktmpdir("box", @machine.env.tmp_path) do |folder|
        @folder = folder
        Dir.mkdir(path("box"))
        Image.new(@settings).save(path("system.qcow2"), @machine.ui)
        File.binwrite(path("seed.raw"), Seed.disk)
        metadata = format == :virtualbox ? export_appliance : convert_disks
        File.write(path("box/metadata.json"), { provider: format, **metadata }.to_json)
        run("bsdtar", "-cf", path("box.tar"), "-C", path("box"), ".")
        # libvirt keeps its own copy of each version, so a box that is made again needs a new one.
        @machine.env.boxes.add(path("box.tar"), NAME, Time.now.to_i.to_s)
      end
    end

    def convert_disks
      File.rename(path("system.qcow2"), path("box/system.qcow2"))
      run("qemu-img", "resize", "-f", "qcow2", path("box/system.qcow2"), "#{DISK_MB}M")
      run("qemu-img", "convert", "-f", "raw", "-O", "qcow2", path("seed.raw"), path("box/seed.qcow2"))
      { disks: [{ path: "system.qcow2" }, { path: "seed.qcow2" }] }
    end

    # VirtualBox writes the description itself, from a VM that is never started.
    def export_appliance
      unless ARCHITECTURE == "amd64"
        raise Failure, "The box for VirtualBox needs an x86-64 host. Use --provider qemu or libvirt."
      end

      vm = "#{NAME}-#{SecureRandom.hex(4)}"
      vbox("createvm", "--name", vm, "--ostype", "Debian_64", "--basefolder", @folder, "--register")
      begin
        vbox("clonemedium", "disk", path("system.qcow2"), path("system.vdi"), "--format", "VDI")
        vbox("modifymedium", "disk", path("system.vdi"), "--resize", DISK_MB.to_s)
        vbox("convertfromraw", path("seed.raw"), path("seed.vdi"), "--format", "VDI")
        # More than one CPU needs the I/O APIC. The image's kernel has its console on a serial port.
        vbox("modifyvm", vm, "--ioapic", "on", "--rtcuseutc", "on", "--uart1", "0x3F8", "4")
        vbox("storagectl", vm, "--name", "SATA", "--add", "sata", "--portcount", "2")
        %w[system seed].each_with_index do |disk, port|
          vbox("storageattach", vm, "--storagectl", "SATA", "--port", port.to_s, "--type", "hdd",
               "--medium", path("#{disk}.vdi"))
        end
        vbox("export", vm, "--output", path("box/box.ovf"))
      ensure
        vbox("unregistervm", vm, "--delete")
        # VirtualBox lists every disk that it has opened, also after its file is gone.
        %w[system.qcow2 system.vdi seed.vdi].each do |disk|
          @machine.provider.driver.raw("closemedium", "disk", path(disk))
        end
      end
      {}
    end

    def path(name) = File.join(@folder, name)

    def vbox(*arguments) = @machine.provider.driver.execute(*arguments)

    def run(program, *arguments)
      raise Failure, "Making the box needs #{program}. Install it." unless Vagrant::Util::Which.which(program)

      result = Vagrant::Util::Subprocess.execute(program, *arguments)
      raise Failure, "#{program} could not make the box: #{result.stderr}" unless result.exit_code.zero?
    end
  end
end
